import type { FromPreview, ToPreview } from '../view/protocol';
import { startPage } from './page';
import { Preview } from './preview/preview';

startPage<ToPreview, FromPreview>((channel) => <Preview channel={channel} />);
