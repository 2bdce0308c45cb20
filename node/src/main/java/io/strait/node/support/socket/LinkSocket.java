package io.strait.node.support.socket;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;

/**
 * A socket to a database that reads in large blocks, and knows how long it has waited in vain.
 * PostgreSQL's driver alone reads 8 KiB at a time and wakes for every message of a replication
 * stream.
 */
public final class LinkSocket extends Socket {
  private static final int FIRST_BUFFER = 16 << 10;
  private static final int LARGEST_BUFFER = 512 << 10;
  private static final int SMALL_READ = 32 << 10;
  private static final long NOT_WAITING = Long.MIN_VALUE;

  private volatile long waitingSince = NOT_WAITING;
  private byte[] buffer = new byte[FIRST_BUFFER];
  private int next;
  private int end;
  private long pauseNanos;
  private long lastFillNanos;

  /**
   * Leaves this much time between small reads, so that a backlog arrives in blocks. The first
   * message after a quiet spell is not delayed.
   */
  public void pace(Duration pause) {
    pauseNanos = pause.toNanos();
  }

  /** Whether bytes have been read, or arrive in time. Unlike a read, giving up loses nothing. */
  public boolean awaitBytes(Duration longest) throws IOException {
    if (next < end) {
      return true;
    }
    if (longest.isZero()) {
      return false;
    }
    int timeout = getSoTimeout();
    setSoTimeout((int) Math.max(1, longest.toMillis()));
    try {
      fill();
      return true;
    } catch (SocketTimeoutException e) {
      return false;
    } finally {
      if (!isClosed()) {
        setSoTimeout(timeout);
      }
    }
  }

  /** The server has been asked something, so from now on silence counts. */
  public void expectBytes() {
    if (waitingSince == NOT_WAITING) {
      waitingSince = System.nanoTime();
    }
  }

  /** When the wait that is still going on began. */
  public OptionalLong waitingSince() {
    long since = waitingSince;
    return since == NOT_WAITING ? OptionalLong.empty() : OptionalLong.of(since);
  }

  /** Returns false at the end of the stream. */
  private boolean fill() throws IOException {
    if (end == buffer.length && buffer.length < LARGEST_BUFFER) {
      buffer = new byte[buffer.length * 2];
    } else if (pauseNanos > 0
        && end < SMALL_READ
        && super.getInputStream().available() < SMALL_READ) {
      LockSupport.parkNanos(lastFillNanos + pauseNanos - System.nanoTime());
    }
    next = 0;
    end = 0;
    int count = super.getInputStream().read(buffer);
    waitingSince = NOT_WAITING;
    lastFillNanos = System.nanoTime();
    end = Math.max(count, 0);
    return count > 0;
  }

  @Override
  public InputStream getInputStream() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        return hasBytes() ? buffer[next++] & 0xFF : -1;
      }

      @Override
      public int read(byte[] into, int from, int most) throws IOException {
        if (!hasBytes()) {
          return -1;
        }
        int count = Math.min(most, end - next);
        System.arraycopy(buffer, next, into, from, count);
        next += count;
        return count;
      }

      @Override
      public int available() {
        return end - next;
      }

      @Override
      public void close() throws IOException {
        LinkSocket.this.close();
      }

      private boolean hasBytes() throws IOException {
        if (next < end) {
          return true;
        }
        long before = waitingSince;
        expectBytes();
        try {
          return fill();
        } catch (SocketTimeoutException e) {
          waitingSince = before; // the driver only peeked
          throw e;
        }
      }
    };
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    return new java.io.FilterOutputStream(super.getOutputStream()) {
      @Override
      public void write(byte[] bytes, int from, int count) throws IOException {
        long before = waitingSince;
        for (int done = 0; done < count; done += LARGEST_BUFFER) {
          waitingSince = before == NOT_WAITING ? System.nanoTime() : before;
          out.write(bytes, from + done, Math.min(LARGEST_BUFFER, count - done));
        }
        waitingSince = before;
      }
    };
  }
}
