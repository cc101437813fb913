version: 7
app: { url: "http://app.invalid" }
workflows:
  - { name: on the web, surface: web }
terminal_workflows:
  - { name: greets, command: echo, args: [hello there], expect: A hello there }
