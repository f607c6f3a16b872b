from django.urls import include, path, re_path

from support.views import articles, conversations, options

_conversation = [
    path("", conversations.show, name="conversation"),
    path("trace/", conversations.show_trace, name="conversation-trace"),
    path("write/", conversations.write, name="conversation-write"),
    path("take-over/", conversations.take_over, name="conversation-take-over"),
    path("erase/", conversations.erase, name="conversation-erase"),
    path("<int:action_id>/confirm/", conversations.answer, {"confirmed": True}, name="conversation-confirm"),
    path("<int:action_id>/decline/", conversations.answer, {"confirmed": False}, name="conversation-decline"),
]

_article = [
    path("", articles.show, name="article"),
    path("edit/", articles.edit, name="edit-article"),
    path("delete/", articles.delete, name="delete-article"),
]

urlpatterns = [
    path("support/", conversations.index, name="conversations"),
    path("support/chat/", conversations.start, name="start-conversation"),
    path("support/<int:pk>/", include(_conversation)),
    path("support/articles/", articles.search, name="articles"),
    re_path(r"^support/articles/(?P<slug>[-\w]+)/", include(_article)),
    path("support/add-article/", articles.edit, name="add-article"),
    path("support/import/", articles.import_files, name="import-articles"),
    path("settings/support/", options.edit, name="support-settings"),
]
