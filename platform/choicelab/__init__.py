"""choicelab: the Django project, and all that a researcher touches."""
