from review.urls import calls, oversight, queue

urlpatterns = [*queue.urlpatterns, *calls.urlpatterns, *oversight.urlpatterns]
