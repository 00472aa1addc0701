import type { Services } from '../services';

export const registerLanguage: (services: Services) => void = () => {};
