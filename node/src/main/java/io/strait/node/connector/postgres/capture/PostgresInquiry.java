package io.strait.node.connector.postgres.capture;

import io.strait.node.spi.capture.Disclosure;
import io.strait.node.spi.capture.Inquiry;
import io.strait.node.spi.capture.SourceDatabase;
import java.sql.Connection;
import java.sql.SQLException;

/** A question that a PostgreSQL source answers from one session. */
public interface PostgresInquiry<A> extends Inquiry<A> {
  A read(Connection source) throws SQLException;

  @Override
  default A answer(SourceDatabase source) {
    if (!(source instanceof PostgresSourceDatabase postgres)) {
      throw Disclosure.refusal("what only PostgreSQL has");
    }
    return postgres.session().call(this::read);
  }
}
