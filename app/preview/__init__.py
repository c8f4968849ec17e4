"""The preview's page: `server.serve` shows a draft, and follows the exam's files as they are saved."""
