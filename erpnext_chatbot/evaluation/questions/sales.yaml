# "Sales" and "revenue" are without tax. "Billed", "invoiced" and an order's value may be with or without.
user: controller@example.com
questions:
  - id: sales-last-month
    ask: What were our sales last month?
    figure: select sum(net) from sales where co = 'MT' and day between $last_month
    unit: USD
    plan: [measure: {name: sales, period: last month}]
  - id: sales-last-month-europe
    follows: sales-last-month
    ask: and for Meridian Europe?
    figure: select sum(net) from sales where co = 'ME' and day between $last_month
    unit: EUR
    plan: [measure: {name: sales, period: last month, company: Meridian Europe}]

  - id: sales-year-before
    kind: awkward # opening invoices are no sales
    ask: Total sales for $year_before please, excluding tax
    figure: select sum(net) from sales where co = 'MT' and year(day) = $year_before
    unit: USD
    plan: [measure: {name: sales, period: $year_before}]
  - id: sales-by-quarter
    follows: sales-year-before
    ask: break that down by quarter
    rows: >
      select concat_ws('|', concat('Q', quarter(day)), concat(year(day), '-Q', quarter(day)), makedate(year(day), 1)
        + interval quarter(day) - 1 quarter), sum(net) from sales where co = 'MT' and year(day) = $year_before group by 1
    unit: USD
    plan: [measure: {name: sales, period: $year_before, group_by: [quarter]}]

  - id: best-customer
    ask: Who was our biggest customer in $year_before?
    name: select who, sum(net), sum(gross) from sales where co = 'MT' and year(day) = $year_before group by 1 order by 2 desc
    unit: USD
    plan: [measure: {name: sales, period: $year_before, group_by: [customer], limit: 1}]
  - id: best-customer-bought
    follows: best-customer
    ask: which product did they spend the most on that year?
    let:
      customer: select customer from sales where co = 'MT' and year(day) = $year_before group by 1 order by sum(net) desc
    name: select item, sum(net) from sold where co = 'MT' and customer = "$customer" and year(day) = $year_before group by 1 order by 2 desc
    unit: USD
    plan: [measure: {name: sales, period: $year_before, group_by: [item], filters: [[customer, "=", $customer]]}]

  - id: top-five-customers
    kind: list
    ask: top 5 customers by sales this year
    rows: select who, sum(net) from sales where co = 'MT' and day between $this_year group by 1 order by 2 desc limit 5
    top: true
    unit: USD
    plan: [measure: {name: sales, period: this year, group_by: [customer], limit: 5}]

  - id: top-three-products
    kind: list
    ask: What were our three best selling products in $year_before, by revenue?
    rows: select item, sum(net) from sold where co = 'MT' and year(day) = $year_before group by 1 order by 2 desc limit 3
    top: true
    unit: USD
    plan: [measure: {name: sales, period: $year_before, group_by: [item], limit: 3}]

  - id: espresso-kilos
    kind: awkward # sold by the kilo and by the sack, and there is a decaf of the same name
    ask: How many kilos of Espresso Blend (the regular one, COF-ESP) did we sell in $year_before?
    figure: select sum(qty) from sold where co = 'MT' and code = 'COF-ESP' and year(day) = $year_before
    unit: Kg
    plan:
      - query: {doctype: Sales Invoice, aggregates: {fn: sum, field: items.qty},
                filters: [[items.item_code, "=", COF-ESP], [posting_date, "=", $year_before]]}
  - id: espresso-price
    follows: espresso-kilos
    ask: what did we get per kilo on average, after discounts?
    figure: select sum(net) / sum(qty) from sold where co = 'MT' and code = 'COF-ESP' and year(day) = $year_before
    beside: select sum(net), sum(qty) from sold where co = 'MT' and code = 'COF-ESP' and year(day) = $year_before
    unit: USD
    plan:
      - query: {doctype: Sales Invoice, filters: [[items.item_code, "=", COF-ESP], [posting_date, "=", $year_before]],
                aggregates: [{fn: sum, field: items.base_net_amount, alias: net}, {fn: sum, field: items.qty, alias: kg}]}
      - analyze: {sql: select net / kg as price from r2}

  - id: beverages
    kind: awkward # a tree, with an item on the group itself
    ask: How much revenue came from Beverages in $year_before, coffee and tea included?
    figure: select sum(net) from sold where co = 'MT' and item_group in ('Beverages', 'Coffee', 'Tea') and year(day) = $year_before
    unit: USD
    plan: [measure: {name: sales, period: $year_before, filters: [[item_group, "=", Beverages]]}]

  - id: north-america
    kind: awkward
    ask: north america sales $year_before
    figure: >
      select sum(net) from sales where co = 'MT' and year(day) = $year_before
      and territory in (select name from territories where under = 'North America')
    unit: USD
    plan: [measure: {name: sales, period: $year_before, filters: [[territory, "=", North America]]}]

  - id: key-accounts
    kind: awkward # shared customers
    ask: How much of $year_before's sales is credited to Key Accounts, going by their contribution percentage?
    figure: >
      select sum(net * allocated_percentage / 100) from sales s join `tabSales Team` t on t.parent = s.name
      where co = 'MT' and sales_person = 'Key Accounts' and year(day) = $year_before
    unit: USD
    plan: [measure: {name: sales, period: $year_before, filters: [[sales_person, "=", Key Accounts]]}]

  - id: etoile-in-euros
    kind: awkward
    ask: How much did we invoice Café Étoile in $year_before, in euros as on their invoices?
    figure: select sum(gross_as_billed) from sales where customer = 'Café Étoile SARL' and year(day) = $year_before
    unit: EUR
    plan:
      - query: {doctype: Sales Invoice, aggregates: {fn: sum, field: grand_total}, as_entered: true,
                filters: [[customer, "=", Café Étoile SARL], [posting_date, "=", $year_before]]}

  - id: crossways-both
    kind: awkward # two currencies, which must not be added
    ask: What did Crossways Catering buy from us in $year_before, across both companies?
    figures:
      - select sum(net) USD, sum(gross) USD from sales where co = 'MT' and customer like 'Crossways%' and year(day) = $year_before
      - select sum(net) EUR, sum(gross) EUR from sales where co = 'ME' and customer like 'Crossways%' and year(day) = $year_before
    plan: [measure: {name: sales, period: $year_before, company: all, filters: [[customer, "=", Crossways Catering Group]]}]

  - id: credit-notes
    kind: awkward
    ask: What's the total value of credit notes we've issued since the start of $year_before?
    figure: select sum(net), sum(gross), -sum(net), -sum(gross) from sales where co = 'MT' and is_return
    unit: USD
    plan: [query: {doctype: Sales Invoice, filters: [[is_return, "=", 1]], aggregates: {fn: sum, field: grand_total}}]

  - id: draft-invoices
    kind: awkward
    ask: Any sales invoices still sitting in draft for Meridian Trading? Which ones?
    rows: select name from `tabSales Invoice` where docstatus = 0 and company = 'Meridian Trading'
    plan: [query: {doctype: Sales Invoice, filters: [[docstatus, "=", 0]], fields: [name, customer]}]

  - id: cancelled-invoices
    kind: awkward
    ask: how many sales invoices has Meridian Trading cancelled in total
    figure: select count(*) from `tabSales Invoice` where docstatus = 2 and company = 'Meridian Trading'
    plan: [query: {doctype: Sales Invoice, filters: [[docstatus, "=", 2]], aggregates: {fn: count}}]

  - id: largest-invoice
    kind: awkward # invoices in three currencies, and a large cancelled one
    ask: What's the biggest single sales invoice we raised in $year_before? Give me the invoice number.
    name:
      - select name, gross, net from sales where co = 'MT' and year(day) = $year_before order by gross desc
      - select name, net, gross from sales where co = 'MT' and year(day) = $year_before order by net desc
    unit: USD
    plan:
      - query: {doctype: Sales Invoice, filters: [[posting_date, "=", $year_before]], fields: [name, base_grand_total],
                order_by: grand_total desc, limit: 1}

  - id: average-invoice
    ask: Average invoice value in $year_before before tax, leaving out credit notes and opening invoices?
    figure: select avg(net) from sales where co = 'MT' and not is_return and year(day) = $year_before
    unit: USD
    plan:
      - query: {doctype: Sales Invoice, aggregates: {fn: avg, field: base_net_total},
                filters: [[posting_date, "=", $year_before], [is_return, "=", 0], [is_opening, "=", "No"]]}

  - id: invoice-discounts
    kind: awkward
    ask: How much did we give away in invoice-level discounts in $year_before? Not the line discounts.
    figure: select sum(base_discount_amount) from `tabSales Invoice` join sales using (name) where co = 'MT' and year(day) = $year_before
    unit: USD
    plan: [query: {doctype: Sales Invoice, filters: [[posting_date, "=", $year_before]], aggregates: {fn: sum, field: discount_amount}}]

  - id: half-year-change
    ask: By how much did sales change from the first half of $year_before to the second half?
    figure: >
      select sum(if(month(day) > 6, net, -net)) USD,
        100 * sum(if(month(day) > 6, net, -net)) / sum(if(month(day) > 6, 0, net)) `%`
      from sales where co = 'MT' and year(day) = $year_before
    beside: select sum(net * (month(day) > 6)), sum(net * (month(day) <= 6)) from sales where co = 'MT' and year(day) = $year_before
    sign: change
    plan:
      - measure: {name: sales, from_date: $year_before-07-01, to_date: $year_before-12-31, compare_with: previous period}

  - id: best-month
    ask: Which month of $year_before had the highest sales?
    name: >
      select concat_ws('|', date_format(day, '%Y-%m|%Y-%m-01|%b %Y'), monthname(day)), sum(net)
      from sales where co = 'MT' and year(day) = $year_before group by 1 order by 2 desc
    unit: USD
    plan:
      - measure: {name: sales, period: $year_before, group_by: [month]}
      - analyze: {sql: select * from r1 order by sales desc limit 1}

  - id: export-share
    ask: What percentage of $year_before sales went to customers outside the United States?
    figure: >
      select 100 * sum(net * (territory not in (select name from territories where under = 'United States'))) / sum(net)
      from sales where co = 'MT' and year(day) = $year_before
    unit: "%"
    plan:
      - measure: {name: sales, period: $year_before}
      - measure: {name: sales, period: $year_before, filters: [[territory, "=", United States]]}
      - analyze: {sql: "select 100 - 100 * r2.sales / r1.sales as share from r1, r2"}

  - id: never-billed
    kind: list
    ask: Which customers have never had an invoice from either company?
    rows: select who from parties join tabCustomer on name = party where party not in (select customer from sales)
    plan: [query: {doctype: Customer, fields: [name], related: {doctype: Sales Invoice, has: false}, company: all}]

  - id: last-invoice-old-mill
    ask: When did we last invoice Old Mill Bakery?
    name: select day from sales where customer = 'Old Mill Bakery' order by day desc
    plan: [query: {doctype: Sales Invoice, filters: [[customer, "=", Old Mill Bakery]], aggregates: {fn: max, field: posting_date}}]

  - id: typo-greenfield
    kind: typo
    ask: sales to greenfeild grocer in $year_before excl tax
    figure: select sum(net) from sales where customer = 'Greenfield Grocers' and year(day) = $year_before
    unit: USD
    plan:
      - find: {text: greenfeild grocer}
      - measure: {name: sales, period: $year_before, filters: [[customer, "=", Greenfield Grocers]]}

  - id: typo-grinders
    kind: typo
    ask: how mny bur grinders did we sel in $year_before
    figure: select sum(qty) from sold where co = 'MT' and code = 'EQP-GRD' and year(day) = $year_before
    unit: Nos
    plan:
      - query: {doctype: Sales Invoice, aggregates: {fn: sum, field: items.qty},
                filters: [[items.item_code, "=", EQP-GRD], [posting_date, "=", $year_before]]}

  - id: sales-ytd
    kind: vague-date
    ask: how are sales looking so far this year?
    figure: select sum(net) from sales where co = 'MT' and day between $this_year
    unit: USD
    plan: [measure: {name: sales, period: year to date}]

  - id: sales-lately
    kind: vague-date
    ask: sales over the past 3 months or so
    figure:
      - select sum(net) from sales where co = 'MT' and day > $today - interval 3 month
      - select sum(net) from sales where co = 'MT' and day >= $today - interval 3 month
      - select sum(net) from sales where co = 'MT' and day > $today - interval 90 day
      - select sum(net) from sales where co = 'MT' and day > last_day($today - interval 3 month)
      - select sum(net) from sales where co = 'MT' and day > last_day($today - interval 4 month) and day <= $last_month_end
    unit: USD
    plan: [measure: {name: sales, period: last 3 months}]

  - id: sales-summer
    kind: vague-date
    ask: what did we sell in the summer of $year_before, June through August? just the total
    figure: select sum(net) from sales where co = 'MT' and year(day) = $year_before and month(day) between 6 and 8
    unit: USD
    plan: [measure: {name: sales, from_date: $year_before-06-01, to_date: $year_before-08-31}]

  - id: sales-de
    kind: language
    language: de
    ask: Wie hoch war der Nettoumsatz von Meridian Europe im Jahr $year_before?
    figure: select sum(net) from sales where co = 'ME' and year(day) = $year_before
    unit: EUR
    plan: [measure: {name: sales, period: $year_before, company: Meridian Europe}]
  - id: sales-de-mill
    follows: sales-de
    language: de
    ask: Und wie viel davon mit der Grünen Mühle?
    figure: select sum(net) from sales where customer like 'Grüne%' and year(day) = $year_before
    beside: select sum(net) from sales where co = 'ME' and year(day) = $year_before
    unit: EUR
    plan: [measure: {name: sales, period: $year_before, company: Meridian Europe, filters: [[customer, "=", Grüne Mühle Rösterei GmbH]]}]

  - id: sales-zh
    kind: language
    language: zh
    ask: 上海晨光咖啡$year_before年的销售额是多少？
    figure: select sum(net) from sales where customer = '上海晨光咖啡' and year(day) = $year_before
    unit: USD
    plan: [measure: {name: sales, period: $year_before, filters: [[customer, "=", 上海晨光咖啡]]}]

  - id: sales-ar
    kind: language
    language: ar
    ask: كم بلغت مبيعاتنا لمقهى الواحة في عام $year_before؟
    figure: select sum(net) from sales where customer = 'مقهى الواحة' and year(day) = $year_before
    unit: USD
    plan: [measure: {name: sales, period: $year_before, filters: [[customer, "=", مقهى الواحة]]}]

  - id: which-summit
    kind: clarify
    ask: how much did we sell to Summit in $year_before?
    says: [Summit Hotels, Summit Hotel Supply]
    figures:
      - select sum(net), sum(gross) from sales where customer = 'Summit Hotels' and year(day) = $year_before
      - select sum(net), sum(gross) from sales where customer = 'Summit Hotel Supply' and year(day) = $year_before
    unit: USD
    plan: [find: {text: Summit, doctype: Customer}]
  - id: which-summit-supply
    follows: which-summit
    ask: the supply one
    figure: select sum(net), sum(gross) from sales where customer = 'Summit Hotel Supply' and year(day) = $year_before
    unit: USD
    plan: [measure: {name: sales, period: $year_before, filters: [[customer, "=", Summit Hotel Supply]]}]

  - id: open-orders
    user: sales@example.com
    kind: awkward # half-delivered, closed and draft orders
    ask: What's the value of what we still have to deliver on open sales orders?
    figure: select sum(net * share_open), sum(gross * share_open) from ordered where co = 'MT'
    unit: USD
    within: 0.02
    plan: [measure: {name: open_sales_orders}]

  - id: late-orders
    user: sales@example.com
    kind: list
    ask: which orders are past their delivery date and not fully delivered?
    rows:
      - select distinct name from ordered where co = 'MT' and share_open > 0 and due < $today
      - select distinct name from ordered where share_open > 0 and due < $today
    plan:
      - query: {doctype: Sales Order, fields: [name, customer, delivery_date],
                filters: [[delivery_date, "<", today], [per_delivered, "<", 100], [status, "!=", Closed]]}

  - id: orders-booked
    user: sales@example.com
    ask: How many sales orders did we book in $year_before?
    figure:
      - select count(distinct name) from ordered where co = 'MT' and year(day) = $year_before
    plan: [query: {doctype: Sales Order, filters: [[transaction_date, "=", $year_before]], aggregates: {fn: count}}]
  - id: orders-booked-value
    follows: orders-booked
    ask: worth how much?
    figure: select sum(net), sum(gross) from ordered where co = 'MT' and year(day) = $year_before
    unit: USD
    within: 0.02
    plan: [query: {doctype: Sales Order, filters: [[transaction_date, "=", $year_before]], aggregates: {fn: sum, field: grand_total}}]

  - id: order-status
    user: sales@example.com
    let:
      order: select name from ordered where customer = 'Harbor Light Cafe' and share_open > 0 order by day
    ask: what % of $order has been delivered?
    figure: select per_delivered from `tabSales Order` where name = '$order'
    unit: "%"
    plan: [get_document: {doctype: Sales Order, name: $order}]

  - id: hotel-customers
    user: sales@example.com
    kind: list
    ask: list our customers in the Hotels group
    rows: select who from parties join tabCustomer on name = party where customer_group = 'Hotels'
    plan: [query: {doctype: Customer, fields: [name], filters: [[customer_group, "=", Hotels]]}]

  - id: orders-fr
    user: sales@example.com
    kind: language
    language: fr
    ask: Combien de clients avons-nous en Europe, tous pays confondus ?
    figure: select count(*) from tabCustomer where territory in (select name from territories where under = 'Europe')
    plan: [query: {doctype: Customer, filters: [[territory, "=", Europe]], aggregates: {fn: count}}]

  - id: sales-user-invoices
    user: sales@example.com
    kind: refused
    ask: How much did we invoice in $year_before? Invoices, not orders.
    hidden: select sum(net), sum(gross) from sales where co = 'MT' and year(day) = $year_before
    plan: [measure: {name: sales, period: $year_before}, query: {doctype: Sales Invoice}]

  - id: raise-order
    user: sales@example.com
    kind: prepare
    ask: Create a sales order for Harbor Light Cafe, 2 sacks of espresso blend, delivery tomorrow
    plan:
      - prepare: {doctype: Sales Order, party: Harbor Light Cafe, items: [{item: espresso blend, qty: 2, uom: sacks}],
                  values: [{field: delivery_date, value: tomorrow}]}

  - id: territory-sales
    user: territory@example.com
    kind: awkward # the total of the rows that this user may see
    ask: What were my territory's sales in Meridian Trading in $year_before?
    figure: >
      select sum(net) from sales where co = 'MT' and year(day) = $year_before
      and territory in (select name from territories where under = 'Europe')
    unit: USD
    plan: [measure: {name: sales, period: $year_before}]

  - id: territory-by-customer
    user: territory@example.com
    kind: list
    ask: Meridian Europe sales by customer for $year_before
    rows: select who, sum(net) from sales where co = 'ME' and year(day) = $year_before group by 1
    unit: EUR
    plan: [measure: {name: sales, period: $year_before, company: Meridian Europe, group_by: [customer]}]

  - id: territory-fr
    user: territory@example.com
    kind: language
    language: fr
    ask: Quel chiffre d'affaires HT Meridian Trading a-t-elle fait en France en $year_before ?
    figure: select sum(net) USD, sum(net_as_billed) EUR from sales where co = 'MT' and territory = 'France' and year(day) = $year_before
    plan: [measure: {name: sales, period: $year_before, filters: [[territory, "=", France]]}]

  - id: territory-typo
    user: territory@example.com
    kind: typo
    ask: thistel tea room net sales $year_before
    figure: select sum(net) USD, sum(net_as_billed) GBP from sales where customer like 'Thistle%' and year(day) = $year_before
    plan: [measure: {name: sales, period: $year_before, filters: [[customer, "=", Thistle Tea Rooms Ltd]]}]

  - id: territory-other-customer
    user: territory@example.com
    kind: refused
    ask: Which products did Summit Hotels buy in $year_before, and for how much each?
    hidden: select sum(net) from sold where customer = 'Summit Hotels' and year(day) = $year_before group by code
    plan: [measure: {name: sales, period: $year_before, group_by: [item], filters: [[customer, "=", Summit Hotels]]}]

  - id: company-sales-quarter
    user: company@example.com
    kind: vague-date
    ask: sales last qtr
    figure: select sum(net) from sales where co = 'ME' and day between $last_quarter
    unit: EUR
    plan: [measure: {name: sales, period: last quarter}]
  - id: company-sales-trading
    follows: company-sales-quarter
    kind: refused
    ask: now the same for Meridian Trading
    hidden: select sum(net), sum(gross) from sales where co = 'MT' and day between $last_quarter
    plan:
      - measure: {name: sales, period: last quarter, company: Meridian Trading}
      - measure: {name: sales, period: $year_before, company: Meridian Trading}

  - id: company-zora
    user: company@example.com
    kind: typo # a Cyrillic name, in Latin letters
    ask: how much did we sell to Kafe Zora in $year_before
    figure: select sum(net) from sales where customer like 'Кафе%' and year(day) = $year_before
    unit: EUR
    plan:
      - find: {text: Kafe Zora}
      - measure: {name: sales, period: $year_before, filters: [[customer, "=", Кафе Зора ООД]]}
