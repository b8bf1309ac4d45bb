"""The panels: functions from a session to lines of styled text. They only draw."""
