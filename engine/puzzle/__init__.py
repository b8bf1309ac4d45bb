"""What any puzzle must offer. The searches, the runs and the debugger know a puzzle only through this."""
