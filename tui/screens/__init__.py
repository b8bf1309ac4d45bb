"""The full screens, one to a folder. They open each other only through the shell."""
