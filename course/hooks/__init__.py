"""What nbgrader's commands and Formgrader run in a course folder. `configuration` installs it."""
