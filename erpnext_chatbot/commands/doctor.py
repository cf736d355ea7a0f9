import json
from dataclasses import asdict

import click

from erpnext_chatbot.commands import checks
from erpnext_chatbot.commands.site import connected


@click.command("doctor")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as one JSON object.")
def doctor(as_json: bool) -> None:
    """Check the set-up and say how to mend it. Sends each provider one tiny request."""
    findings = []
    with connected():
        for finding in checks.run():
            findings.append(finding)
            if not as_json:
                _show(finding)
    healthy = all(finding.ok for finding in findings)
    if as_json:
        click.echo(json.dumps({"ok": healthy, "checks": [{"ok": f.ok, **asdict(f)} for f in findings]}))
    if not healthy:
        raise SystemExit(1)


def _show(finding: checks.Finding) -> None:
    mark = click.style("ok  ", fg="green") if finding.ok else click.style("FAIL", fg="red")
    if finding.warning:
        mark = click.style("warn", fg="yellow")
    click.echo(f"{mark}  {finding.name}: {finding.detail}")
    if finding.fix:
        click.echo(f"      {finding.fix}")
