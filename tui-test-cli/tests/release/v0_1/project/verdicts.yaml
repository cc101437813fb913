terminal_workflows:
  - { name: unmet, command: echo, args: [hello], expect: '"goodbye"' }
  - { name: forbidden, command: echo, args: ["an ERROR here"], expect: '"here"', never: error }
  - { name: status, command: sh, args: [-c, "echo done; exit 1"], expect: '"done"', exit: 0 }
  - { name: crash, command: sh, args: [-c, "echo done; kill -SEGV $$"], expect: '"done"', never: oops }
  - { name: missing, command: no-such-program, expect: '"hello"' }
  - { name: late, command: sh, args: [-c, "sleep 0.5; echo done"], expect: '"done"', budget: { duration: 50ms } }
