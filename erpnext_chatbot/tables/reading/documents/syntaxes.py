"""Where each syntax of e-invoices keeps each value, as XPaths without namespaces.

Of several paths, the first that finds something counts. Those in a group start at the group's own element.
"""

from collections.abc import Mapping

Syntax = Mapping[str, str | tuple[str, ...]]

# A tax total may be stated a second time, in the currency of the seller's accounts.
_IN_CURRENCY = "[not(@currencyID) or not($currency) or @currencyID = $currency]"

_UBL_TOTALS = "(LegalMonetaryTotal | AnticipatedMonetaryTotal)"
UBL: Syntax = {
    "type_code": "InvoiceTypeCode | CreditNoteTypeCode | OrderTypeCode",
    "number": "ID",
    "issued_on": "IssueDate",
    "due_on": ("DueDate", "PaymentMeans/PaymentDueDate", "PaymentTerms/PaymentDueDate"),
    "delivery_on": (
        "Delivery/ActualDeliveryDate",
        "Delivery/RequestedDeliveryPeriod/EndDate",
        "Delivery/RequestedDeliveryPeriod/StartDate",
    ),
    "currency": ("DocumentCurrencyCode", f"{_UBL_TOTALS}/*/@currencyID", "OrderLine//@currencyID"),
    "order_number": "OrderReference/ID[. != 'NA']",
    "corrects": "BillingReference/InvoiceDocumentReference/ID",
    "bank_accounts": "PaymentMeans/PayeeFinancialAccount/ID",
    "payee": "PayeeParty/PartyName/Name",
    "lines_total": f"{_UBL_TOTALS}/LineExtensionAmount",
    # Denmark's OIOUBL 2 keeps the tax in this element.
    "net_total": f"{_UBL_TOTALS}/TaxExclusiveAmount[not(starts-with(../../CustomizationID, 'OIOUBL-2'))]",
    "tax_total": f"TaxTotal/TaxAmount{_IN_CURRENCY}",
    "grand_total": f"{_UBL_TOTALS}/TaxInclusiveAmount",
    "prepaid": f"{_UBL_TOTALS}/PrepaidAmount",
    "rounding": f"{_UBL_TOTALS}/PayableRoundingAmount",
    "payable": f"{_UBL_TOTALS}/PayableAmount",
    # Parties
    "seller": ("AccountingSupplierParty/Party", "SellerSupplierParty/Party"),
    "buyer": ("self::Order/BuyerCustomerParty/Party", "AccountingCustomerParty/Party"),
    "party.names": ("PartyLegalEntity/RegistrationName", "PartyName/Name"),
    "party.tax_ids": "PartyTaxScheme/CompanyID | PartyLegalEntity/CompanyID",
    # Lines. A SubInvoiceLine is inside its line, whose amount includes it.
    "lines": "InvoiceLine | CreditNoteLine | OrderLine/LineItem",
    "line.description": ("Item/Name", "Item/Description"),
    "line.seller_code": "Item/SellersItemIdentification/ID",
    "line.buyer_code": "Item/BuyersItemIdentification/ID",
    "line.barcode": "Item/StandardItemIdentification/ID",
    "line.qty": "InvoicedQuantity | CreditedQuantity | Quantity",
    "line.unit": "(InvoicedQuantity | CreditedQuantity | Quantity)/@unitCode",
    "line.amount": "LineExtensionAmount",
    "line.tax_rate": ("Item/ClassifiedTaxCategory/Percent", "TaxTotal/TaxSubtotal/TaxCategory/Percent"),
    "line.order_number": "OrderLineReference/OrderReference/ID",
    "line.charges": "AllowanceCharge",
    # The price is net already: an allowance inside it only explains it.
    "line.price": "Price",
    "price.amount": "PriceAmount",
    "price.per": "BaseQuantity",
    # Allowances and charges
    "charges": "AllowanceCharge",
    "charge.is_charge": "ChargeIndicator",
    "charge.reason": ("AllowanceChargeReason", "AllowanceChargeReasonCode"),
    "charge.amount": "Amount",
    "charge.tax_rate": "TaxCategory/Percent",
    # Taxes
    "taxes": f"TaxTotal/TaxSubtotal[TaxAmount{_IN_CURRENCY}]",
    "tax.rate": ("TaxCategory/Percent", "Percent"),
    "tax.base": "TaxableAmount",
    "tax.amount": "TaxAmount",
}

_AGREEMENT = "SupplyChainTradeTransaction/ApplicableHeaderTradeAgreement"
_DELIVERY = "SupplyChainTradeTransaction/ApplicableHeaderTradeDelivery"
_SETTLEMENT = "SupplyChainTradeTransaction/ApplicableHeaderTradeSettlement"
# The element that holds the totals has another name in each version.
_CII_TOTALS = f"{_SETTLEMENT}/*[contains(name(), 'MonetarySummation')]"
_TERMS = f"{_SETTLEMENT}/SpecifiedTradePaymentTerms"
_QUANTITY = "SpecifiedLineTradeDelivery/BilledQuantity", "SpecifiedLineTradeDelivery/RequestedQuantity"
# The draft of ZUGFeRD 1 has no inner element. These two formats give only a month or a week.
_DAY = "descendant-or-self::*[not(@format = '610' or @format = '616')]"
CII: Syntax = {
    "type_code": "ExchangedDocument/TypeCode",
    "number": "ExchangedDocument/ID",
    "issued_on": f"ExchangedDocument/IssueDateTime/{_DAY}",
    "is_test": "*/TestIndicator/descendant-or-self::*",
    # The last day for a cash discount may come first, in terms of its own.
    "due_on": (
        f"{_TERMS}[not(ApplicableTradePaymentDiscountTerms)]/DueDateDateTime/{_DAY}",
        f"{_TERMS}/DueDateDateTime/{_DAY}",
    ),
    "delivery_on": (
        f"{_DELIVERY}/ActualDeliverySupplyChainEvent/OccurrenceDateTime/{_DAY}",
        f"{_DELIVERY}/RequestedDeliverySupplyChainEvent/OccurrenceDateTime/{_DAY}",
        f"{_DELIVERY}/RequestedDeliverySupplyChainEvent/OccurrenceSpecifiedPeriod/EndDateTime/{_DAY}",
    ),
    "currency": (
        f"{_SETTLEMENT}/InvoiceCurrencyCode | {_SETTLEMENT}/OrderCurrencyCode",
        f"{_CII_TOTALS}/GrandTotalAmount/@currencyID",
    ),
    "order_number": f"{_AGREEMENT}/BuyerOrderReferencedDocument/*[self::IssuerAssignedID or self::ID]",
    "corrects": f"{_SETTLEMENT}/InvoiceReferencedDocument/IssuerAssignedID",
    "bank_accounts": f"{_SETTLEMENT}/SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount"
    "/*[self::IBANID or self::ProprietaryID[not(normalize-space(../IBANID))]]",
    "payee": f"{_SETTLEMENT}/PayeeTradeParty/Name",
    "lines_total": f"{_CII_TOTALS}/LineTotalAmount",
    "net_total": f"{_CII_TOTALS}/TaxBasisTotalAmount{_IN_CURRENCY}",
    "tax_total": f"{_CII_TOTALS}/TaxTotalAmount{_IN_CURRENCY}",
    "grand_total": f"{_CII_TOTALS}/GrandTotalAmount{_IN_CURRENCY}",
    "prepaid": f"{_CII_TOTALS}/TotalPrepaidAmount",
    "rounding": f"{_CII_TOTALS}/RoundingAmount",
    "payable": f"{_CII_TOTALS}/DuePayableAmount",
    # Parties
    "seller": f"{_AGREEMENT}/SellerTradeParty",
    "buyer": f"{_AGREEMENT}/BuyerTradeParty",
    "party.names": ("Name", "SpecifiedLegalOrganization/TradingBusinessName"),
    "party.tax_ids": "SpecifiedTaxRegistration/ID | SpecifiedLegalOrganization/ID",
    # Lines. Sub-lines stand beside their parent, and name it.
    "lines": "SupplyChainTradeTransaction/IncludedSupplyChainTradeLineItem",
    "line.id": "AssociatedDocumentLineDocument/LineID",
    "line.parent": "AssociatedDocumentLineDocument/ParentLineID",
    "line.role": "AssociatedDocumentLineDocument/LineStatusReasonCode",
    "line.description": ("SpecifiedTradeProduct/Name", "SpecifiedTradeProduct/Description"),
    "line.seller_code": "SpecifiedTradeProduct/SellerAssignedID",
    "line.buyer_code": "SpecifiedTradeProduct/BuyerAssignedID",
    "line.barcode": "SpecifiedTradeProduct/GlobalID",
    "line.qty": _QUANTITY,
    "line.unit": tuple(f"{path}/@unitCode" for path in _QUANTITY),
    "line.amount": "SpecifiedLineTradeSettlement/*/LineTotalAmount",
    "line.tax_rate": "SpecifiedLineTradeSettlement/ApplicableTradeTax/RateApplicablePercent",
    "line.order_number": "SpecifiedLineTradeAgreement/BuyerOrderReferencedDocument"
    "/*[self::IssuerAssignedID or self::ID]",
    "line.charges": "SpecifiedLineTradeSettlement/SpecifiedTradeAllowanceCharge",
    "line.price": (
        "SpecifiedLineTradeAgreement/NetPriceProductTradePrice",
        "SpecifiedLineTradeAgreement/GrossPriceProductTradePrice",
    ),
    "price.amount": "ChargeAmount",
    "price.per": ("BasisQuantity", "../GrossPriceProductTradePrice/BasisQuantity"),
    "price.charges": "self::GrossPriceProductTradePrice/AppliedTradeAllowanceCharge",
    # Allowances and charges
    "charges": f"{_SETTLEMENT}/SpecifiedTradeAllowanceCharge | {_SETTLEMENT}/SpecifiedLogisticsServiceCharge",
    "charge.is_charge": "ChargeIndicator/descendant-or-self::*",
    "charge.is_always_charge": "self::SpecifiedLogisticsServiceCharge",
    "charge.reason": ("Reason", "Description", "ReasonCode"),
    "charge.amount": "ActualAmount | AppliedAmount",
    "charge.tax_rate": "(CategoryTradeTax | AppliedTradeTax)/RateApplicablePercent",
    # Taxes
    "taxes": f"{_SETTLEMENT}/ApplicableTradeTax[CalculatedAmount{_IN_CURRENCY}]",
    "tax.rate": "RateApplicablePercent",
    "tax.base": "BasisAmount",
    "tax.amount": "CalculatedAmount",
}

# ZUGFeRD 1 has the same shape under older names.
ZUGFERD_1_NAMES = {
    "HeaderExchangedDocument": "ExchangedDocument",
    "SpecifiedSupplyChainTradeTransaction": "SupplyChainTradeTransaction",
    "ApplicableSupplyChainTradeAgreement": "ApplicableHeaderTradeAgreement",
    "ApplicableSupplyChainTradeDelivery": "ApplicableHeaderTradeDelivery",
    "ApplicableSupplyChainTradeSettlement": "ApplicableHeaderTradeSettlement",
    "SpecifiedSupplyChainTradeAgreement": "SpecifiedLineTradeAgreement",
    "SpecifiedSupplyChainTradeDelivery": "SpecifiedLineTradeDelivery",
    "SpecifiedSupplyChainTradeSettlement": "SpecifiedLineTradeSettlement",
    "ApplicablePercent": "RateApplicablePercent",
}
