"""What tells a Customer or Supplier: `fields` says where such values are kept, and `values` reads them."""

from erpnext_chatbot.erp.identifiers.fields import Place, places
from erpnext_chatbot.erp.identifiers.values import of_everyone, of_party, parties_among

__all__ = ["Place", "of_everyone", "of_party", "parties_among", "places"]
