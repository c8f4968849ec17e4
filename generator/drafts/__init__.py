"""Sample papers for `bellmark preview`, which follow the files as they are edited and issue nothing."""
