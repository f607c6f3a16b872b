from allauth.socialaccount.providers.openid_connect import views as openid_connect
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from core import single_sign_on
from core.views import profile, sign_in, site, tokens, users

urlpatterns = [
    path("healthz", site.healthz),
    path("sign-in/", sign_in.SignIn.as_view(), name="sign-in"),
    path("sign-in/forgot/", sign_in.forgot_password, name="forgot-password"),
    path("sign-in/new-password/<uidb64>/<token>/", sign_in.NewPassword.as_view(), name="new-password"),
    path("sign-in/<slug:provider_id>/", single_sign_on.start, name="openid_connect_login"),
    path("sign-in/<slug:provider_id>/callback/", openid_connect.callback, name="openid_connect_callback"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("language/", set_language, name="set-language"),
    path("holds/<slug:kind>/release/", site.release_hold, name="release-hold"),
    path("settings/", site.settings_home, name="settings"),
    path("settings/profile/", profile.show, name="profile"),
    path("settings/profile/password/", profile.change_password, name="change-password"),
    path("settings/users/", users.index, name="users"),
    path("settings/users/add/", users.add, name="add-user"),
    path("settings/users/<int:pk>/", users.edit, name="user"),
    path("settings/users/<int:pk>/active/", users.set_active, name="user-active"),
    path("settings/users/<int:pk>/password/", users.reset_password, name="reset-password"),
    path("settings/tokens/", tokens.index, name="tokens"),
    path("settings/tokens/<int:pk>/revoke/", tokens.revoke, name="revoke-token"),
]
