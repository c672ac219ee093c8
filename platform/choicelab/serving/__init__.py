"""`choicelab serve`: one command that runs the web server and the workers."""
