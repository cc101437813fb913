terminal_workflows: [
