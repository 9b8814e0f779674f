// Command bare is the baseline for public reads: the least that Echo can do to send an answer.
//
//	bare ADDRESS PATH <answer.json
package main

import (
	"encoding/json"
	"log"
	"maps"
	"net/http"
	"os"

	"github.com/labstack/echo/v4"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: bare ADDRESS PATH <answer.json")
	}
	var answer struct {
		Status int
		Header http.Header
		Body   []byte
	}
	if err := json.NewDecoder(os.Stdin).Decode(&answer); err != nil {
		log.Fatal(err)
	}
	// net/http writes the date for the portal, so it must here too.
	answer.Header.Del("Date")

	router := echo.New()
	router.GET(os.Args[2], func(c echo.Context) error {
		maps.Copy(c.Response().Header(), answer.Header)
		c.Response().WriteHeader(answer.Status)
		if len(answer.Body) == 0 {
			return nil
		}
		_, err := c.Response().Write(answer.Body)
		return err
	})
	log.Fatal(router.Start(os.Args[1]))
}
