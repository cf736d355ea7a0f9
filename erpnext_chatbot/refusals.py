"""The errors that refuse a request. Clients get the class name as `exc_type`. No text holds user input."""

import frappe


class Refused(frappe.ValidationError):
    pass


class ChatNotAllowed(Refused, frappe.PermissionError):
    http_status_code = 403


class ChatNotFound(Refused, frappe.DoesNotExistError):
    http_status_code = 404


class ResultNotFound(Refused, frappe.DoesNotExistError):
    http_status_code = 404


class ResultNotAllowed(Refused, frappe.PermissionError):
    http_status_code = 403


class FileNotFound(Refused, frappe.DoesNotExistError):
    http_status_code = 404


class FileTooLarge(Refused):
    pass


class ExportNotAllowed(Refused, frappe.PermissionError):
    http_status_code = 403


class ExportTooLarge(Refused):
    pass


class CannotBeOpened(Refused):
    pass


class ChatExpired(Refused):
    pass


class PartyNotAvailable(Refused):
    pass


class NoSingleParty(Refused):
    pass


class ChatLocked(Refused):
    pass


class AnswerPending(Refused):
    pass


class EmptyMessage(Refused):
    pass


class MessageTooLong(Refused):
    pass


class InvalidInput(Refused):
    pass


class ChatMisconfigured(Refused):
    pass


class RateLimited(Refused, frappe.RateLimitExceededError):
    http_status_code = 429

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after
