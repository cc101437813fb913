// timers timer|ticker: one timer of a minute, or a tick each second.
package main

import (
	"fmt"
	"os"
	"time"
)

func main() {
	fmt.Print("ready")
	// A thread that is blocked in a call, as in any program that takes keys.
	go os.Stdin.Read(make([]byte, 1))
	if os.Args[1] == "timer" {
		<-time.After(time.Minute)
		fmt.Print("\rfired")
		return
	}
	ticks := 0
	for range time.Tick(time.Second) {
		ticks++
		fmt.Printf("\rticks %d.", ticks)
	}
}
