"""The command line. Modules declare arguments cheaply and import their work on use."""
