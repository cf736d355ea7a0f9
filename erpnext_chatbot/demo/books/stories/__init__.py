"""What happens in the two years. Stories that share a day run in this order."""

from erpnext_chatbot.demo.books.stories import (
    closing,
    ledger,
    opening,
    pipeline,
    projects,
    purchases,
    restocking,
    routine_sales,
    sales,
)

STORIES = (
    opening.stories,
    restocking.stories,
    routine_sales.stories,
    sales.stories,
    purchases.stories,
    ledger.stories,
    projects.stories,
    pipeline.stories,
    closing.stories,
)
