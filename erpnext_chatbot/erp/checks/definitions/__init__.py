"""The built-in checks. Each file here lists its own in `CHECKS`, and the registry finds it.

Only `ledger_rows` and `goods_matching` list none. They hold the queries on which their neighbours build.
"""
