"""What axe-core finds serious in a part of the page, in both themes."""

import os
import sys
from pathlib import Path

AXE = Path(os.environ.get("AXE_CORE") or Path(sys.prefix, "axe/node_modules/axe-core/axe.min.js"))
SCAN = """async ([selector, theme]) => {
    document.documentElement.dataset.theme = theme;
    await Promise.allSettled(
        document.getAnimations().filter((each) => each instanceof CSSTransition).map((each) => each.finished),
    );
    const { violations, passes } = await axe.run(selector, { resultTypes: ["violations"] });
    if (!passes.some(({ id }) => id === "color-contrast")) return [`${theme}: contrast was not measured`];
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map((node) => `${theme} ${id} ${node.target}: ${node.failureSummary}`));
}"""


def findings(page, selector=".chatbot", themes=("dark", "light")):
    assert AXE.exists(), f"There is no {AXE}. ./scripts/test browser installs it."
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(path=AXE)
    return [finding for theme in themes for finding in page.evaluate(SCAN, [selector, theme])]
