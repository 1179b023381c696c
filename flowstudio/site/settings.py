"""Django's settings. What an administrator can set is in docs/running.md."""

import hashlib
import os
from pathlib import Path

from flowstudio import __version__
from flowstudio.site import environment

HOME = environment.open_home()
REDIS_URL = os.environ.get("REDIS_URL") or None
SPARK_URL = environment.spark_url()
PUBLIC_URL = environment.public_url()
MEMORY_LIMIT = environment.memory_limit()
UPLOAD_LIMIT = environment.byte_size("FLOWSTUDIO_UPLOAD_LIMIT", "20GB")
LEASE_SECONDS = environment.whole_number("FLOWSTUDIO_LEASE_SECONDS", 30)
JOB_CONCURRENCY = environment.whole_number("FLOWSTUDIO_JOB_CONCURRENCY", 8)
TOTAL_CONCURRENCY = environment.optional_number("FLOWSTUDIO_TOTAL_CONCURRENCY")
REQUEST_CONCURRENCY = environment.whole_number("FLOWSTUDIO_REQUEST_CONCURRENCY", 20)
METRICS_TOKEN = environment.token("FLOWSTUDIO_METRICS_TOKEN")

# A wheel carries templates/ and static/ inside this package; a checkout has them at its top.
_HERE = Path(__file__).resolve().parent
ASSETS = _HERE if (_HERE / "templates").is_dir() else _HERE.parent.parent

SECRET_KEY = environment.secret_key(HOME)
DEBUG = False
HOSTS = environment.listed("FLOWSTUDIO_HOSTS")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *HOSTS]
PROXIES = environment.networks("FLOWSTUDIO_PROXIES")
if environment.switch("FLOWSTUDIO_HTTPS"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Preloading commits a whole domain to HTTPS in every browser. That is for its owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

# Browsers share cookies between ports, so two studios on one host need different names.
_INSTALLATION = hashlib.sha256(f"cookies {SECRET_KEY}".encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"flowstudio_session_{_INSTALLATION}"
CSRF_COOKIE_NAME = f"flowstudio_csrf_{_INSTALLATION}"
CSRF_COOKIE_HTTPONLY = True

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "flowstudio.accounts",
    "flowstudio.administration",
    "flowstudio.projects",
    "flowstudio.jobs",
    "flowstudio.scenarios",
    "flowstudio.site",
]
MIDDLEWARE = [
    "flowstudio.site.policy.PolicyMiddleware",
    "flowstudio.site.status.probes.ProbesMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "flowstudio.site.turns.TurnsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "flowstudio.accounts.origins.SameOriginMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "flowstudio.site.holding.hold_requests",
]
ROOT_URLCONF = "flowstudio.site.urls"
APPEND_SLASH = False
ASGI_APPLICATION = "flowstudio.site.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {"context_processors": ["django.template.context_processors.request"]},
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0
WHITENOISE_AUTOREFRESH = ASSETS != _HERE  # In a checkout, the bundle is rebuilt under a server.

DATABASES = {"default": environment.database(HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CHANNEL_LAYERS = environment.channel_layers(REDIS_URL)
USE_I18N = False
TIME_ZONE = "UTC"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "/sign-in/"
LOGIN_REDIRECT_URL = "/"
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 10**6
# On the file system of the store, which takes a large upload over without copying it.
FILE_UPLOAD_TEMP_DIR = environment.scratch(HOME)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "flowstudio.accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["flowstudio.projects.route_access.RouteAccess"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "flowstudio.framework.api.handle_error",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Flow Studio",
    "DESCRIPTION": "All that the browser does. Make a token under API tokens in the studio.",
    "VERSION": __version__,
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
    "PREPROCESSING_HOOKS": ["flowstudio.framework.openapi.only_the_api"],
    "POSTPROCESSING_HOOKS": ["flowstudio.site.openapi.add_recipe_settings"],
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}
