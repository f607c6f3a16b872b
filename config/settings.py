from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import dj_email_url
import django_stubs_ext
import structlog
from django.utils.functional import SimpleLazyObject

from config.environment import SiteSettings, read
from config.single_sign_on import SingleSignOnSettings
from crm_sync.settings import CrmSettings
from extraction.providers.settings import ModelSettings
from extraction.sources.settings import SourceSettings

django_stubs_ext.monkeypatch()

_site = read(SiteSettings)
MODEL = read(ModelSettings)
CRM = read(CrmSettings)
SOURCES = read(SourceSettings)

DEMO = _site.demo
if DEMO:
    # Made-up calls must never reach a team's own database, broker, CRM or customers.
    CRM = CrmSettings.model_construct()
    SOURCES = SourceSettings.model_construct()
    _site = _site.model_copy(update={"database_url": None, "redis_url": None, "email_url": None})

DATA_DIR = _site.folder
DEBUG = _site.debug
UNDO_SECONDS = _site.undo_seconds

# A wheel carries the assets inside this package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
ASSETS_DIR = _package if (_package / "templates").is_dir() else _package.parent

INSTALLED_APPS = [
    "config",
    "operations",
    "evaluation",
    "review",
    "support",
    "extraction",
    "crm_sync",
    "core",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "axes",
    "django_htmx",
    "heroicons",
    "ninja",
    "simple_history",
    "template_partials",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "simple_history.middleware.HistoryRequestMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "axes.middleware.AxesMiddleware",
    "core.middleware.PreferencesMiddleware",
    "core.middleware.ApiMethodMiddleware",
    "core.middleware.ExplainedErrorMiddleware",
]

ROOT_URLCONF = "config.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "heroicons.templatetags.heroicons",
                "template_partials.templatetags.partials",
                "core.templatetags.ui",
            ],
        },
    }
]
FORM_RENDERER = "core.forms.Renderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True  # So that no install needs collectstatic.

# Storage

DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(str(_site.database_url), conn_max_age=600, conn_health_checks=True)
    if _site.database_url
    else {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(DATA_DIR / "countersign.sqlite3"),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction that reads and then writes fails at once under contention.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # secure_delete overwrites erased text in the file.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATA_UPLOAD_MAX_MEMORY_SIZE = 25 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FILES = 500
MAX_REQUEST_BYTES = 200 * 1024 * 1024

# Jobs

BROKER_URL = str(_site.redis_url or "memory://")
JOB_LEASE_SECONDS = _site.lease_seconds
JOB_THREADS = {"extraction": MODEL.model_concurrency, "delivery": 4, "background": 2}

# Mail

DEFAULT_FROM_EMAIL = _site.email_from
EMAIL_TIMEOUT = 30
if _site.email_url:
    globals().update(dj_email_url.parse(str(_site.email_url)), EMAIL_TIMEOUT=EMAIL_TIMEOUT)
else:
    EMAIL_BACKEND = "core.mail.EmlFileBackend"

# Security

# Lazy, so that the commands which store nothing do not make a data folder.
SECRET_KEY = (
    _site.secret_key.get_secret_value() if _site.secret_key else SimpleLazyObject(_site.stored_secret_key)
)
BASE_URL = str(_site.base_url or "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [urlsplit(BASE_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [BASE_URL] if BASE_URL else []
BEHIND_TLS = BASE_URL.startswith("https:")
TRUSTED_PROXY = _site.trusted_proxy
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_TLS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_TLS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_TLS else 0
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

AUTH_USER_MODEL = "core.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "/"
PASSWORD_RESET_TIMEOUT = 3600

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]  # So that a stranger cannot lock a colleague out.
AXES_LOCKOUT_CALLABLE = "core.views.sign_in.locked_out"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True

_single_sign_on = read(SingleSignOnSettings)
SOCIALACCOUNT_PROVIDERS = _single_sign_on.providers()
SINGLE_SIGN_ON = _single_sign_on.oidc_name if SOCIALACCOUNT_PROVIDERS else None
SOCIALACCOUNT_ADAPTER = "core.single_sign_on.Adapter"
SOCIALACCOUNT_LOGIN_ON_GET = True  # The CSP lets no form end at another site.
ACCOUNT_EMAIL_VERIFICATION = "none"

# Language and time

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [ASSETS_DIR / "locale"]
FORMAT_MODULE_PATH = "core.formats"
TIME_ZONE = _site.time_zone.key

# Logs

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "core.logs.formatter", "as_json": _site.log_format == "json"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "ERROR"},  # Its warnings quote the username field, where passwords get typed.
        "waitress.queue": {"level": "ERROR"},
        # Only our own packages say more: the SDKs' lines can quote a request.
        **{name: {"level": _site.log_level} for name in INSTALLED_APPS[: INSTALLED_APPS.index("core") + 1]},
    },
}
structlog.configure(
    processors=[
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.filter_by_level,
        structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
    ],
    logger_factory=structlog.stdlib.LoggerFactory(),
)
