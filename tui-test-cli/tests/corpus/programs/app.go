// A search box, a list that draws on a tick, or a save. The arguments say which, and how.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

func has(word string) bool {
	return strings.Contains(" "+strings.Join(os.Args[1:], " ")+" ", " "+word+" ")
}

func show(lines ...string) {
	fmt.Print("\x1b[H\x1b[2Jready\n" + strings.Join(lines, "\n") + "\n")
}

func search(keys chan byte) {
	query := ""
	var due <-chan time.Time
	show("> ", "apple", "banana", "cherry")
	for {
		select {
		case key := <-keys:
			query += string(key)
			show("> "+query, "apple", "banana", "cherry")
			due = time.After(300 * time.Millisecond)
		case <-due:
			lines := []string{"> " + query}
			for _, it := range []string{"apple", "banana", "cherry"} {
				if strings.Contains(it, query) {
					lines = append(lines, it)
				}
			}
			if has("broken") {
				lines = append(lines, "Error: no index")
			}
			show(lines...)
		}
	}
}

func list(keys chan byte) {
	period := 100 * time.Millisecond
	if has("60fps") {
		period = time.Second / 60
	}
	at, shown, tick := 0, -1, time.Tick(period)
	for {
		select {
		case <-keys:
			at++
			if has("broken") {
				at++
			}
		case <-tick:
			if at != shown {
				lines := []string{"  alpha", "  beta", "  gamma", "  delta"}
				lines[at%4] = ">" + lines[at%4][1:]
				show(lines...)
				shown = at
			}
		}
	}
}

func main() {
	stty := exec.Command("stty", "-icanon", "-echo")
	stty.Stdin = os.Stdin
	stty.Run()
	keys := make(chan byte)
	go func() {
		for key := []byte{0}; ; keys <- key[0] {
			if _, err := os.Stdin.Read(key); err != nil {
				os.Exit(0)
			}
		}
	}()
	switch {
	case has("search"):
		search(keys)
	case has("list"):
		list(keys)
	}
	show()
	<-keys
	fmt.Println("Saved")
	if has("late") {
		time.Sleep(200 * time.Millisecond)
	}
	if has("broken") {
		panic("the journal has no room for another entry")
	}
}
