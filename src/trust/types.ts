/** Something that a chat file asks for and the user must allow. */
export interface Permission {
  /** A hash of all that is approved, so that an approval lapses when any of it changes. */
  fingerprint: string;
  /** One line, such as `The handler for "refund" runs a program.` */
  summary: string;
  /** Exactly what will run, be read or be sent, a line each. */
  details: string[];
}

export type Approve = (permission: Permission) => Promise<boolean>;
