"""The dates that a question file can name."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta


def named(today: date, books_year: int) -> dict[str, str]:
    """A day is quoted, and a period is what follows SQL's `between`."""
    month = today.replace(day=1)
    quarter = month - relativedelta(months=(month.month - 1) % 3)
    year = month.replace(month=1)
    values = {"today": f"'{today}'", "year": str(books_year), "year_before": str(books_year - 1)}
    for name, start, months in (("month", month, 1), ("quarter", quarter, 3), ("year", year, 12)):
        length = relativedelta(months=months)
        values[f"this_{name}"] = f"'{start}' and '{start + length - timedelta(1)}'"
        values[f"last_{name}"] = f"'{start - length}' and '{start - timedelta(1)}'"
        values[f"last_{name}_end"] = f"'{start - timedelta(1)}'"
    return values
