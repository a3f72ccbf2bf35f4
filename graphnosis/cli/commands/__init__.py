"""One module for each subject. Importing a module declares its commands."""
