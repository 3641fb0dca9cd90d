package respserver

// Output gathers in a buffer, and one goroutine at a time writes it. Usually
// that is the reader, and the socket takes it all at once. Whatever would
// block goes to a goroutine of its own, so that the reader goes on reading:
// some clients send a whole pipeline before they read any reply.

// writeNow is called by the reader, with writing set.
func (c *conn) writeNow() {
	if len(c.out) > 0 {
		out := c.takeOutput()
		c.mu.Unlock()
		n := c.tryWrite(out)
		c.mu.Lock()
		if c.sent(n); n < len(out) {
			go c.drain(out[n:])
			return
		}
		c.recycle(out)
	}
	if c.writing = false; len(c.out) > 0 || c.closed {
		c.startWriter()
	}
}

func (c *conn) startWriter() {
	if !c.writing {
		c.writing = true
		go c.drain(nil)
	}
}

// drain writes out, and all that is queued meanwhile.
func (c *conn) drain(out []byte) {
	for {
		var err error
		if len(out) > 0 {
			_, err = c.socket.Write(out)
		}
		c.mu.Lock()
		c.sent(len(out))
		c.recycle(out)
		c.progress.Broadcast()
		if err != nil {
			c.abort()
		}
		if len(c.out) == 0 {
			break
		}
		out = c.takeOutput()
		c.mu.Unlock()
	}
	c.writing = false
	closed := c.closed
	c.mu.Unlock()
	if closed {
		c.socket.Close()
	}
}

func (c *conn) takeOutput() []byte {
	out := c.out
	c.out, c.spare = c.spare, nil
	return out
}

func (c *conn) recycle(out []byte) {
	if cap(out) <= keptBuffer {
		c.spare = out[:0]
	}
}

func (c *conn) sent(n int) {
	c.unsent -= n
	c.messages = min(c.messages, c.unsent)
}
