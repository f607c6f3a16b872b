from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from core.views import site

urlpatterns = [
    path("healthz", site.healthz),
    path("sign-in/", LoginView.as_view(template_name="core/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("holds/<slug:kind>/release/", site.release_hold, name="release-hold"),
]
