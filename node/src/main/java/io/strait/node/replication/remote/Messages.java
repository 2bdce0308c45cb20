package io.strait.node.replication.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonParseException;
import com.google.gson.JsonSerializer;
import com.google.gson.TypeAdapter;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.Row;
import io.strait.persistence.event.Batch;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Requests and answers as bytes: compressed JSON of their records, and rows as a trail has them. So
 * the names of those records and of their components are part of the protocol.
 */
final class Messages {
  private static final int LONGEST_JSON = 128 << 20;
  private static final byte VALUE = 0;
  private static final byte FAULT = 1;
  private static final byte ROWS = 2;
  private static final int ROWS_HEADER = 1 + Integer.BYTES;

  private static final Gson GSON =
      new GsonBuilder()
          .enableComplexMapKeySerialization()
          .disableHtmlEscaping()
          .registerTypeAdapterFactory(new Alternatives())
          .registerTypeAdapter(Duration.class, asText(Duration::toString, Duration::parse))
          .registerTypeAdapter(
              byte[].class,
              Messages.<byte[]>asText(
                  Base64.getEncoder()::encodeToString, Base64.getDecoder()::decode))
          .registerTypeAdapter(
              Optional.class,
              (JsonSerializer<Optional<?>>)
                  (value, type, context) ->
                      context.serialize(value.stream().toList(), listOf(type)))
          .registerTypeAdapter(
              Optional.class,
              (JsonDeserializer<Optional<?>>)
                  (json, type, context) ->
                      context.<List<?>>deserialize(json, listOf(type)).stream().findFirst())
          .create();

  private record Failure(Code code, String what, String remedy) {}

  static byte[] of(Request<?> request) {
    return json(VALUE, request, Request.class);
  }

  static Request<?> request(byte[] bytes) {
    return parse(bytes, Request.class);
  }

  static byte[] of(Request<?> request, Object answer) {
    return answer instanceof Batch rows
        ? ByteBuffer.allocate(ROWS_HEADER + rows.payload().length)
            .put(ROWS)
            .putInt(rows.rawLength())
            .put(rows.payload())
            .array()
        : json(VALUE, answer, request.answerType());
  }

  static byte[] of(Fault fault) {
    return json(FAULT, new Failure(fault.code(), fault.what(), fault.remedy()), Failure.class);
  }

  /** Throws the fault that the other site has answered with. */
  @SuppressWarnings("unchecked") // only a request for rows is answered with them
  static <A> A answer(Request<A> request, byte[] bytes) {
    if (bytes[0] == FAULT) {
      Failure failure = parse(bytes, Failure.class);
      throw new Fault(failure.code(), failure.what(), failure.remedy());
    }
    return bytes[0] == ROWS
        ? (A)
            new Batch(
                Batch.Kind.WHOLE,
                "",
                Position.NONE,
                0,
                Row.intAt(bytes, 1),
                Arrays.copyOfRange(bytes, ROWS_HEADER, bytes.length))
        : parse(bytes, request.answerType());
  }

  private static byte[] json(byte kind, Object value, Type type) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(kind);
    try (Writer out =
        new BufferedWriter(new OutputStreamWriter(new GZIPOutputStream(bytes), UTF_8))) {
      GSON.toJson(value, type, out);
    } catch (IOException inMemory) {
      throw new UncheckedIOException(inMemory);
    }
    return bytes.toByteArray();
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // as Gson's own
  private static <T> T parse(byte[] bytes, Type type) {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes, 1, bytes.length))) {
      return GSON.fromJson(new String(in.readNBytes(LONGEST_JSON), UTF_8), type);
    } catch (IOException | JsonParseException unreadable) {
      throw new Fault(
          Code.REMOTE_REFUSED,
          "One site does not understand the other's message, or it is larger than "
              + Words.size(LONGEST_JSON)
              + ".",
          "Use the same release at both sites.");
    }
  }

  private static Type listOf(Type optional) {
    return TypeToken.getParameterized(
            List.class, ((ParameterizedType) optional).getActualTypeArguments())
        .getType();
  }

  private static <T> TypeAdapter<T> asText(Function<T, String> print, Function<String, T> parse) {
    return new TypeAdapter<T>() {
      @Override
      public void write(JsonWriter out, T value) throws IOException {
        out.value(print.apply(value));
      }

      @Override
      public T read(JsonReader in) throws IOException {
        return parse.apply(in.nextString());
      }
    }.nullSafe();
  }

  private Messages() {}
}
