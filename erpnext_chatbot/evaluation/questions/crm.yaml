user: sales@example.com
views:
  deals: >
    select co, concat(name, '|', title) names, status, territory, base_opportunity_amount amount, probability
    from tabOpportunity join companies using (company)
questions:
  - id: pipeline
    kind: awkward # a lost deal, and one in euros
    ask: What's our open opportunity pipeline worth at Meridian Trading?
    figure: select sum(amount) from deals where co = 'MT' and status = 'Open'
    unit: USD
    plan: [query: {doctype: Opportunity, filters: [[status, "=", Open]], aggregates: {fn: sum, field: opportunity_amount}}]
  - id: pipeline-weighted
    follows: pipeline
    ask: and weighted by probability?
    figure: select sum(amount * probability / 100) from deals where co = 'MT' and status = 'Open'
    beside: select sum(amount) from deals where co = 'MT' and status = 'Open'
    unit: USD
    plan:
      - query: {doctype: Opportunity, filters: [[status, "=", Open]], fields: [base_opportunity_amount, probability]}
      - analyze: {sql: select sum(base_opportunity_amount * probability / 100) as weighted from r2}

  - id: biggest-deal
    ask: whats the biggest deal we're working on
    name: select names, amount from deals where co = 'MT' and status = 'Open' order by 2 desc
    unit: USD
    plan:
      - query: {doctype: Opportunity, filters: [[status, "=", Open]], fields: [name, title, opportunity_amount],
                order_by: opportunity_amount desc, limit: 1}

  - id: do-not-contact
    kind: list
    ask: Which leads must I not contact?
    rows: select concat(name, '|', company_name) from tabLead where status = 'Do Not Contact'
    plan: [query: {doctype: Lead, fields: [name, company_name], filters: [[status, "=", Do Not Contact]]}]

  - id: lost-quote
    ask: Why did we lose the Summit Hotel Supply quote?
    says: select order_lost_reason from tabQuotation where party_name = 'Summit Hotel Supply'
    plan: [query: {doctype: Quotation, fields: [order_lost_reason], filters: [[party_name, "=", Summit Hotel Supply]]}]

  - id: typo-lakeside
    kind: typo
    ask: how much was the qoute for lakesid lodge
    figure: select base_net_total, base_grand_total from tabQuotation where party_name = 'Lakeside Lodge'
    unit: USD
    plan: [query: {doctype: Quotation, fields: [grand_total], filters: [[party_name, "=", Lakeside Lodge]]}]
  - id: lakeside-valid
    follows: typo-lakeside
    ask: valid until when?
    name: select valid_till from tabQuotation where party_name = 'Lakeside Lodge'
    plan: [query: {doctype: Quotation, fields: [valid_till], filters: [[party_name, "=", Lakeside Lodge]]}]

  - id: recent-quotes
    kind: vague-date
    ask: any quotations go out from Meridian Trading in the last few weeks? which?
    rows: select concat(name, '|', party_name) from tabQuotation where company = 'Meridian Trading' and transaction_date > $today - interval 28 day
    plan: [query: {doctype: Quotation, fields: [name, party_name], filters: [[transaction_date, "=", last 28 days]]}]

  - id: contact-email
    ask: What's the email address for our contact at Harbor Light Cafe?
    name: select email_id from tabContact order by company_name = 'Harbor Light Cafe' desc, email_id is null limit 5
    plan: [query: {doctype: Contact, fields: [email_id], filters: [[links.link_name, "=", Harbor Light Cafe]]}]

  - id: which-customer
    kind: clarify
    ask: pull up the customer's details for me

  - id: add-lead
    kind: prepare
    language: es
    ask: Crea un lead nuevo para Cafetería Sol, de Madrid
    plan: [prepare: {doctype: Lead, values: [{field: company, value: Cafetería Sol}, {field: city, value: Madrid}]}]

  - id: lead-or-opportunity
    kind: no-data
    ask: What's the difference between a lead and an opportunity?
    says: [lead, opportunity]

  - id: territory-deal-de
    user: territory@example.com
    kind: language
    language: de
    ask: Wie viel ist die Verkaufschance mit dem Kaffeehaus am Südtor wert?
    figure: select amount from deals where territory = 'Germany'
    unit: EUR
    plan: [query: {doctype: Opportunity, fields: [title, opportunity_amount], company: all}]

  - id: territory-other-deal
    user: territory@example.com
    kind: refused
    ask: How big is the Skyline Airport Lounges opportunity?
    hidden: select amount from deals where territory = 'US East'
    plan: [query: {doctype: Opportunity, fields: [opportunity_amount], filters: [[title, contains, Skyline]], company: all}]
