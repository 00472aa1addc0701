import type { Services } from '../services';

export const registerDocuments: (services: Services) => void = () => {};
