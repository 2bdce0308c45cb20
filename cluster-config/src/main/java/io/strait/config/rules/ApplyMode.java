package io.strait.config.rules;

/** A toggle or an option that holds for a MAP statement, under its parameter's name. */
public enum ApplyMode {
  HANDLECOLLISIONS,
  INSERTMISSINGUPDATES,
  OVERRIDEDUPS,
  INSERTALLRECORDS,
  INSERTUPDATES,
  INSERTDELETES,
  UPDATEDELETES,
  UPDATEINSERTS,
  GETUPDATEBEFORES,
  ALLOWDUPTARGETMAP,
  EXCEPTIONSONLY;

  /** The parameter that turns it off. */
  public String opposite() {
    return this == GETUPDATEBEFORES ? "IGNOREUPDATEBEFORES" : "NO" + name();
  }
}
