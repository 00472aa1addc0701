import { OpenChats } from '../../src/language/open-chats';

/** The open chats of an editor whose user has allowed nothing. */
export const openChats = (editor = {}) =>
  new OpenChats({ mayRead: async () => false, watch() {}, listChats: async () => [], ...editor });
