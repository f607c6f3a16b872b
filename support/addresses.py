"""Addresses as people type them, checked and put in the form in which they are sent. Raises `ValueError`."""

from contextlib import suppress

import phonenumbers
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext


def email(typed: str) -> str:
    try:
        validate_email(typed)
    except ValidationError as error:
        raise ValueError(error.messages[0]) from None
    return typed


def phone(typed: str) -> str:
    with suppress(phonenumbers.NumberParseException):
        if phonenumbers.is_possible_number(number := phonenumbers.parse(typed)):
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    raise ValueError(gettext("Write the number with its country code, as in +14155550123."))
