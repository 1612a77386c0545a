// Command tunnel does what wrk does, through an HTTPS proxy: one thread keeps several connections busy with one GET.
//
//	tunnel PROXY HOST PATH CONNECTIONS DURATION CA_FILE
//
// It prints the successful requests a second.
package main

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log"
	"net"
	"os"
	"runtime"
	"strconv"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// skipReply reads one reply, which must be a 200.
func skipReply(reader *bufio.Reader) {
	if status := must(reader.ReadSlice('\n')); !bytes.HasPrefix(status, []byte("HTTP/1.1 200")) {
		log.Fatalf("the reply was %s", status)
	}
	length := 0
	for line := must(reader.ReadSlice('\n')); len(line) > 2; line = must(reader.ReadSlice('\n')) {
		if value, found := bytes.CutPrefix(line, []byte("content-length:")); found {
			length = must(strconv.Atoi(string(bytes.TrimSpace(value))))
		}
	}
	must(reader.Discard(length))
}

func main() {
	runtime.GOMAXPROCS(1)
	proxy, host, path := os.Args[1], os.Args[2], os.Args[3]
	connections, duration := must(strconv.Atoi(os.Args[4])), must(time.ParseDuration(os.Args[5]))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(must(os.ReadFile(os.Args[6])))
	request := fmt.Appendf(nil, "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", path, host)

	counts, started := make(chan int), time.Now()
	for range connections {
		go func() {
			socket := must(net.Dial("tcp", proxy))
			must(fmt.Fprintf(socket, "CONNECT %s:443 HTTP/1.1\r\n\r\n", host))
			skipReply(bufio.NewReader(socket))
			secured := tls.Client(socket, &tls.Config{ServerName: host, RootCAs: roots})
			reader, count := bufio.NewReaderSize(secured, 32<<10), 0
			for ; time.Since(started) < duration; count++ {
				must(secured.Write(request))
				skipReply(reader)
			}
			counts <- count
		}()
	}
	total := 0
	for range connections {
		total += <-counts
	}
	fmt.Println(float64(total) / time.Since(started).Seconds())
}
