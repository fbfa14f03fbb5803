"""The interfaces of Rasa and Watson Assistant, so that the clients written for them keep working."""
