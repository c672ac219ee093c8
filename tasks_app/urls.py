from django.urls import path

from tasks_app import views

urlpatterns = [
    path("s/<slug:slug>/", views.consent, name="consent"),
    path("s/<slug:slug>/bots/", views.enrol_bot, name="enrol-bot"),
    path("s/<slug:slug>/pictures/<int:number>.webp", views.picture, name="picture"),
    path("p/<slug:token>/", views.play, name="play"),
    path("p/<slug:token>/sync/", views.upload, name="sync"),
]
