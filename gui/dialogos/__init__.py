"""The dialogs that move turns in and out. Each is imported when it is first opened."""
