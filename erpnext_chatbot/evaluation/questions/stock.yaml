# The warehouse user sees item codes in the stock ledger, but may open no Item: see decaf-sacks.
user: warehouse@example.com
questions:
  - id: machines-here
    ask: how many espresso machines have we got in East Depot?
    figure: select sum(qty) from stock where warehouse = 'East Depot' and code = 'EQP-MAC'
    unit: Nos
    plan: [measure: {name: stock_qty, filters: [[item, "=", EQP-MAC]]}]
  - id: machines-west
    follows: machines-here
    kind: refused
    ask: and what's the stock in West Depot worth?
    hidden: select sum(value) from stock where warehouse = 'West Depot'
    plan: [measure: {name: stock_value, filters: [[warehouse, "=", West Depot - MT]]}]

  - id: cups-free
    kind: awkward # on hand is not free
    ask: How many paper cups can I still promise from my depot, after what's reserved?
    figure: select sum(qty - reserved) from stock where warehouse = 'East Depot' and code = 'PKG-CUP'
    beside: select sum(qty), sum(reserved) from stock where warehouse = 'East Depot' and code = 'PKG-CUP'
    unit: Nos
    plan: [measure: {name: free_stock, filters: [[item, "=", PKG-CUP]]}]

  - id: depot-list
    kind: list
    ask: give me a stock list for East Depot with quantities
    rows: select item, qty from stock where warehouse = 'East Depot' and qty <> 0
    plan: [measure: {name: stock_qty, group_by: [item]}]

  - id: depot-value
    ask: What's the stock in my warehouse worth?
    figure: select sum(value) from stock where warehouse = 'East Depot'
    unit: USD
    plan: [measure: {name: stock_value}]

  - id: decaf-sacks
    kind: awkward # stock is kept in kilos
    ask: How many sacks of decaf do we have in East Depot?
    figure: >
      select sum(qty) / conversion_factor from stock join `tabUOM Conversion Detail` on parent = code and uom = 'Sack'
      where warehouse = 'East Depot' and code = 'COF-DEC'
    beside: >
      select sum(qty), conversion_factor from stock join `tabUOM Conversion Detail` on parent = code and uom = 'Sack'
      where warehouse = 'East Depot' and code = 'COF-DEC'
    plan:
      - measure: {name: stock_qty, filters: [[item, "=", COF-DEC]]}
      - query: {doctype: Item, fields: [uoms.conversion_factor], filters: [[name, "=", COF-DEC], [uoms.uom, "=", Sack]]}
      - analyze: {sql: "select stock_qty / uoms_conversion_factor as sacks from r1, r2"}

  - id: typo-chocolate
    kind: typo
    ask: drinkng choclate stock east depo
    figure: select sum(qty) from stock where warehouse = 'East Depot' and code = 'BEV-COC'
    unit: Kg
    plan: [measure: {name: stock_qty, filters: [[item, "=", BEV-COC]]}]

  - id: jugs-new-year
    kind: vague-date
    ask: how many milk jugs did I have going into this year?
    figure: >
      select qty_after from movements where warehouse = 'East Depot - MT' and code = 'ACC-JUG' and day <= $last_year_end
      order by posting_datetime desc, creation desc limit 1
    unit: Nos
    plan: [measure: {name: stock_qty, period: last year, filters: [[item, "=", ACC-JUG]]}]

  - id: tea-es
    kind: language
    language: es
    ask: ¿Cuántos kilos de Breakfast Tea quedan en mi almacén?
    figure: select sum(qty) from stock where warehouse = 'East Depot' and code = 'TEA-BLK'
    unit: Kg
    plan: [measure: {name: stock_qty, filters: [[item, "=", TEA-BLK]]}]

  - id: tea-zh
    kind: language
    language: zh
    ask: East Depot 仓库里龙井还有多少公斤？
    figure: select sum(qty) from stock where warehouse = 'East Depot' and code = 'TEA-GRN'
    unit: Kg
    plan: [measure: {name: stock_qty, filters: [[item, "=", TEA-GRN]]}]

  - id: which-item
    kind: clarify
    ask: how many of those do we have left

  - id: cancel-transfer
    kind: write
    ask: cancel the last transfer from East Depot to West Depot

  - id: how-to-count
    kind: no-data
    ask: I counted fewer than the system says. Which ERPNext document do I use to correct the quantity?
    says: stock reconciliation

  - id: stock-value
    user: controller@example.com
    ask: What is our inventory worth today?
    figure: select sum(value) from stock where co = 'MT'
    unit: USD
    plan: [measure: {name: stock_value}]
  - id: stock-value-by-warehouse
    follows: stock-value
    ask: split by warehouse
    rows: select warehouse_names, sum(value) from stock where co = 'MT' group by 1
    unit: USD
    plan: [measure: {name: stock_value, group_by: [warehouse]}]

  - id: stock-mid-year
    user: controller@example.com
    kind: vague-date
    ask: stock value at the half-year close in $year_before
    figure: select sum(value) from movements where co = 'MT' and day <= '$year_before-06-30'
    unit: USD
    plan: [measure: {name: stock_value, to_date: $year_before-06-30}]

  - id: never-sold
    user: controller@example.com
    ask: Is there anything we keep in stock that has never sold?
    rows: select distinct item from stock where qty > 0 and code not in (select code from sold)
    plan:
      - query: {doctype: Item, fields: [name, item_name], filters: [[is_stock_item, "=", 1]],
                related: {doctype: Sales Invoice, has: false}, company: all}

  - id: count-difference
    user: controller@example.com
    kind: awkward # the opening stock is a reconciliation too
    ask: How much stock value did Meridian Trading gain or lose, net, at the October $year_before stock count?
    figure: select sum(value) from movements where co = 'MT' and voucher_type = 'Stock Reconciliation' and month(day) = 10
    unit: USD
    within: 0.2
    plan: [query: {doctype: Stock Reconciliation, fields: [name, difference_amount], filters: [[posting_date, "=", $year_before-10]]}]

  - id: depots-coffee
    user: controller@example.com
    kind: awkward # two trees
    ask: How many kg of coffee, all kinds, are in Meridian Trading's depots? Not Stores.
    figure: select sum(qty) from stock where co = 'MT' and warehouse like '%Depot' and item_group = 'Coffee'
    unit: Kg
    plan: [measure: {name: stock_qty, filters: [[item_group, "=", Coffee], [warehouse, "=", Depots - MT]]}]

  - id: can-i-sell
    user: sales@example.com
    ask: Customer wants grinders. How many are free to sell in Stores - MT?
    figure: select sum(qty - reserved) from stock where co = 'MT' and warehouse = 'Stores' and code = 'EQP-GRD'
    beside: select sum(qty), sum(reserved) from stock where co = 'MT' and warehouse = 'Stores' and code = 'EQP-GRD'
    unit: Nos
    plan: [measure: {name: free_stock, filters: [[item, "=", EQP-GRD], [warehouse, "=", Stores - MT]]}]

  - id: cork-ar
    user: company@example.com
    kind: language
    language: ar
    ask: ما قيمة المخزون في مستودع Cork Depot؟
    figure: select sum(value) from stock where warehouse = 'Cork Depot'
    unit: EUR
    plan: [measure: {name: stock_value, filters: [[warehouse, "=", Cork Depot - ME]]}]
