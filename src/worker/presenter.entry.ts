import { createPresenter } from '../view/presenter';
import { serve } from './serve';

serve(createPresenter());
