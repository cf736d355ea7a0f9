app_name = "erpnext_chatbot"
app_title = "ERPNext Chatbot"
app_publisher = "ERPNext Chatbot contributors"
app_description = (
    "Ask business questions in the desk and get answers that are right, permitted and checkable."
)
app_email = ""
app_license = "MIT"
required_apps = ["erpnext"]
