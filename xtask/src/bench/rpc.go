// Command rpc does what wrk does, for GetCluster over plain gRPC: one thread keeps several connections busy, each with
// one call at a time. Every call has its own value in a field that the server ignores, so that no cache could answer.
//
//	rpc ADDRESS CLUSTER CONNECTIONS DURATION
//
// It prints the successful calls a second. It writes HTTP/2 frames itself, to leave the server as much CPU as wrk does.
package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"runtime"
	"strconv"
	"time"
)

const (
	data, headers, settings, windowUpdate = 0, 1, 4, 8
	endStream, ack, endHeaders            = 1, 1, 4
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func frame(out []byte, kind, flags byte, stream uint32, payload []byte) []byte {
	out = binary.BigEndian.AppendUint32(out, uint32(len(payload))<<8|uint32(kind))
	return append(binary.BigEndian.AppendUint32(append(out, flags), stream), payload...)
}

// text appends a short string after its length, as both HPACK and protobuf write it.
func text(out []byte, value string) []byte {
	return append(append(out, byte(len(value))), value...)
}

// awaitReply reads to the end of a stream, and returns the length of its data. A call that fails has none.
func awaitReply(socket net.Conn, reader *bufio.Reader) (length uint32) {
	for head := make([]byte, 9); ; {
		must(io.ReadFull(reader, head))
		size, kind, flags := binary.BigEndian.Uint32(head)>>8, head[3], head[4]
		must(reader.Discard(int(size)))
		switch {
		case kind == settings && flags != ack:
			must(socket.Write(frame(nil, settings, ack, 0, nil)))
		case kind == data:
			length += size
		case kind == headers && flags&endStream != 0 && length == 0:
			log.Fatal("a call failed")
		case kind == headers && flags&endStream != 0:
			return length
		}
	}
}

func main() {
	runtime.GOMAXPROCS(1)
	address, cluster := os.Args[1], os.Args[2]
	connections, duration := must(strconv.Atoi(os.Args[3])), must(time.ParseDuration(os.Args[4]))
	var head []byte
	for _, field := range [][2]string{
		{":method", "POST"}, {":scheme", "http"}, {":authority", address},
		{":path", "/google.container.v1.ClusterManager/GetCluster"}, {"content-type", "application/grpc"},
	} {
		head = text(text(append(head, 0), field[0]), field[1])
	}

	counts, started := make(chan int), time.Now()
	for connection := range connections {
		go func() {
			socket := must(net.Dial("tcp", address))
			reader, count := bufio.NewReaderSize(socket, 32<<10), 0
			out := frame([]byte("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"), settings, 0, 0, nil)
			for ; time.Since(started) < duration; count++ {
				// Field 5 is the name, and field 3 the deprecated cluster_id.
				distinct := fmt.Sprint(started.UnixNano(), "-", connection, "-", count)
				message := text(append(text([]byte{0, 0, 0, 0, 0, 5<<3 | 2}, cluster), 3<<3|2), distinct)
				binary.BigEndian.PutUint32(message[1:], uint32(len(message)-5))
				stream := uint32(2*count + 1)
				must(socket.Write(frame(frame(out, headers, endHeaders, stream, head), data, endStream, stream, message)))
				out = frame(out[:0], windowUpdate, 0, 0, binary.BigEndian.AppendUint32(nil, awaitReply(socket, reader)))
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
