package io.strait.config.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.syntax.Secrets;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.PublicKey;
import org.junit.jupiter.api.Test;

class TokenTest {
  @Test
  void namesItsClusterAndNoOther() throws NoSuchAlgorithmException {
    PublicKey cluster = newKey();
    Token token = Token.issue(cluster);

    Token pasted = Token.parse(" " + token.text() + "\r\n").orElseThrow();

    assertThat(pasted.isOf(cluster)).isTrue();
    assertThat(pasted.isOf(newKey())).isFalse();
    assertThat(pasted.hash()).isEqualTo(token.hash()).isNotEqualTo(Token.issue(cluster).hash());
  }

  @Test
  void oneThatIsCutShortIsRefusedAndStillHidden() throws NoSuchAlgorithmException {
    String cut = Token.issue(newKey()).text().substring(0, 80);

    assertThat(Token.parse(cut)).isEmpty();
    assertThat(Token.maskedIn("delete " + cut + ", force")).isEqualTo("delete ***, force");
    assertThat(Secrets.mayHold("delete " + cut)).isTrue();
  }

  private static PublicKey newKey() throws NoSuchAlgorithmException {
    return KeyPairGenerator.getInstance("EC").generateKeyPair().getPublic();
  }
}
