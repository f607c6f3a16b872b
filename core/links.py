from django.conf import settings


def absolute(path: str) -> str:
    """A link that works from outside the product: in a CRM record or an e-mail."""
    return f"{settings.BASE_URL or 'http://127.0.0.1:8000'}{path}"
