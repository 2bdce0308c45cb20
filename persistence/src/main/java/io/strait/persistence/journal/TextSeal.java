package io.strait.persistence.journal;

/** Encrypts the journal's texts that can quote rows: reports, discards, errors and outcomes. */
public interface TextSeal {
  /** Until the cluster's key is known. */
  TextSeal NONE =
      new TextSeal() {
        @Override
        public String seal(String text) {
          return text;
        }

        @Override
        public String open(String stored) {
          return stored;
        }
      };

  String seal(String text);

  /** What was stored in clear, as release 0.1.0 did, is returned as it is. */
  String open(String stored);
}
